using System;
using System.Globalization;
using System.Linq;

namespace Truetick.Tests
{
    internal static class Program
    {
        /// <summary>Arguments: the repository's root, and `offline`, `live` or `bench`.</summary>
        private static int Main(string[] arguments)
        {
            Files.Root = arguments[0];
            // Numbers on the wire must not follow the player's locale.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "~");
            if (arguments[1] == "bench") return Crowd.Benchmark();
            CultureInfo.CurrentCulture = culture;
            var suites = arguments[1] == "live"
                ? new[] { typeof(LiveTests), typeof(MarketTests) }
                : new[] { typeof(ConformanceTests), typeof(JsonTests), typeof(ConnectionTests), typeof(IntentTests), typeof(MotionTests) };
            var failures = 0;
            foreach (var test in suites.SelectMany(it => it.GetMethods()).Where(it => it.IsStatic))
            {
                try
                {
                    test.Invoke(null, null);
                    Console.WriteLine($"ok      {test.Name}");
                }
                catch (System.Reflection.TargetInvocationException error)
                {
                    failures++;
                    Console.WriteLine($"FAILED  {test.Name}: {error.InnerException}");
                }
            }
            return failures == 0 ? 0 : 1;
        }
    }
}
