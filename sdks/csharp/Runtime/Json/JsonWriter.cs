using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Truetick
{
    internal static class JsonWriter
    {
        internal static string Write(JsonValue json) => json.Value switch
        {
            bool flag => flag ? "true" : "false",
            long whole => whole.ToString(CultureInfo.InvariantCulture),
            double real when double.IsFinite(real) => real.ToString("R", CultureInfo.InvariantCulture),
            string text => Quote(text),
            List<JsonValue> items => "[" + string.Join(",", items.Select(Write)) + "]",
            Dictionary<string, JsonValue> members =>
                "{" + string.Join(",", members.Select(it => Quote(it.Key) + ":" + Write(it.Value))) + "}",
            _ => "null",
        };

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (var each in text)
            {
                if (each is '"' or '\\') quoted.Append('\\').Append(each);
                else if (each < ' ') quoted.Append("\\u").Append(((int)each).ToString("x4", CultureInfo.InvariantCulture));
                else quoted.Append(each);
            }
            return quoted.Append('"').ToString();
        }
    }
}
