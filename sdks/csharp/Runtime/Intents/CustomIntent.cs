namespace Truetick
{
    /// <summary>One of a world's own intents, for <see cref="Game.Custom"/>. A null argument is left out.</summary>
    public sealed class CustomIntent
    {
        public CustomIntent(string name) => Name = name;

        public string Name { get; }

        internal JsonValue Arguments { get; } = JsonValue.NewObject();

        public CustomIntent With(string name, bool? value) => With(name, new JsonValue(value));

        public CustomIntent With(string name, long? value) => With(name, new JsonValue(value));

        /// <summary>An entity or a stack is given by its id.</summary>
        public CustomIntent With(string name, string? value) => With(name, new JsonValue(value));

        private CustomIntent With(string name, JsonValue value)
        {
            Arguments.With(name, value);
            return this;
        }
    }
}
