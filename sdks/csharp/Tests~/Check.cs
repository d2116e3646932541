using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    internal static class Check
    {
        internal static void That(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException("not so: " + what);
        }

        internal static void Equal<T>(T expected, T actual, string what) =>
            That(Equals(expected, actual), $"{what} is {expected} (it is {actual})");

        internal static void Near(double expected, double actual, string what) =>
            That(Math.Abs(expected - actual) < 0.011, $"{what} is near {expected} (it is {actual})");

        /// <summary>`Result` alone would wait for ever.</summary>
        internal static T Completed<T>(Task<T> task)
        {
            That(task.IsCompleted, "the task is complete");
            return task.Result;
        }

        internal static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        /// <summary>Compares JSON with any of the SDK's values, by its properties. An absent collection is an empty one.</summary>
        internal static void Matches(JsonValue expected, object? actual, string path)
        {
            if (actual is JsonValue json) actual = json.Value;
            switch (actual)
            {
                case null or string or bool:
                    Equal(expected.Value, actual, path);
                    break;
                case int or long or double:
                    That(!expected.IsNull, path + " is absent");
                    Equal(expected.AsDouble(), Convert.ToDouble(actual, CultureInfo.InvariantCulture), path);
                    break;
                case System.Collections.IDictionary map:
                    Equal(expected.Members.Count, map.Count, path + ".Count");
                    foreach (string key in map.Keys) Matches(expected[key], map[key], $"{path}.{key}");
                    break;
                case System.Collections.IList list:
                    Equal(expected.Items.Count, list.Count, path + ".Count");
                    for (var index = 0; index < list.Count; index++) Matches(expected[index], list[index], $"{path}[{index}]");
                    break;
                default:
                    Matches(expected, PropertiesOf(expected, actual), path);
                    break;
            }
        }

        private static Dictionary<string, object?> PropertiesOf(JsonValue expected, object actual)
        {
            var all = actual.GetType().GetProperties()
                .ToDictionary(it => char.ToLowerInvariant(it.Name[0]) + it.Name[1..], it => (object?)it.GetValue(actual));
            if (actual is Position) all.Remove("length");
            if (actual is Entity entity)
            {
                var order = JsonValue.NewObject().With("target", entity.Target?.ToUnits()).With("speed", entity.Speed / 100.0);
                all["order"] = entity.Target is null ? null : order;
                all["fraction"] = entity.Fraction == default ? null : new[] { entity.Fraction.X, entity.Fraction.Y };
            }
            return all
                .Where(it => !expected[it.Key].IsNull || it.Value is not (null or JsonValue { IsNull: true } or System.Collections.ICollection { Count: 0 }))
                .ToDictionary(it => it.Key, it => it.Value);
        }
    }
}
