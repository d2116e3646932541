using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    /// <summary>The real server, on a free port, with a copy of one of the repository's worlds.</summary>
    internal sealed class LiveServer : IDisposable
    {
        private const string AdminToken = "a-token-for-the-csharp-tests";
        private readonly string folder = Path.Combine(Path.GetTempPath(), $"truetick-csharp-{Guid.NewGuid():N}");
        private readonly List<Game> games = new();
        private Process? process;
        private volatile string url = "http://127.0.0.1:0";

        internal LiveServer(int tickRate = 10, string world = "web/harness/yard")
        {
            var source = Path.Combine(Files.Root, world);
            foreach (var file in Directory.GetFiles(source, "*", SearchOption.AllDirectories))
            {
                var copy = Path.Combine(folder, "world", Path.GetRelativePath(source, file));
                Directory.CreateDirectory(Path.GetDirectoryName(copy)!);
                File.Copy(file, copy);
            }
            Edit("tick_rate = 10", $"tick_rate = {tickRate}");
            Start();
        }

        internal string Url => url;

        public void Dispose()
        {
            games.ForEach(it => it.Dispose());
            Kill();
            Directory.Delete(folder, true);
        }

        internal void Start()
        {
            var arguments = $"serve world --data data --listen {new Uri(url).Authority} --life-listen off --admin-token {AdminToken}";
            process = Process.Start(new ProcessStartInfo(Environment.GetEnvironmentVariable("TRUETICK_BIN"), arguments)
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            });
            void Read(object sender, DataReceivedEventArgs line)
            {
                var match = System.Text.RegularExpressions.Regex.Match(line.Data ?? "", @"http://127\.0\.0\.1:\d+");
                if (match.Success) url = match.Value;
            }
            process.OutputDataReceived += Read;
            process.ErrorDataReceived += Read;
            process.BeginOutputReadLine();
            process.BeginErrorReadLine();
            try
            {
                Until(IsHealthy, "the server starts");
            }
            catch (InvalidOperationException)
            {
                Kill();
                throw;
            }
        }

        /// <summary>As a crash would.</summary>
        internal void Kill()
        {
            if (process is { HasExited: false }) process.Kill();
            process?.WaitForExit();
        }

        internal void Edit(string before, string after)
        {
            var path = Path.Combine(folder, "world/world.toml");
            File.WriteAllText(path, File.ReadAllText(path).Replace(before, after));
        }

        internal void Admin(string action, string json) =>
            Check.Equal(200, Await(new SystemTransport().Fetch(new Uri($"{url}/api/admin/{action}"), json, AdminToken)).Status, action);

        internal Game Join(ConnectOptions options)
        {
            var game = new Game(url, options);
            games.Add(game);
            Await(game.Ready);
            return game;
        }

        internal void Until(Func<bool> holds, string what)
        {
            for (var watch = Stopwatch.StartNew(); !holds(); Thread.Sleep(2))
            {
                Check.That(watch.Elapsed.TotalSeconds < 60, what);
                games.ForEach(it => it.Poll());
            }
        }

        internal void Await(Task task)
        {
            Until(() => task.IsCompleted, "the task completes");
            task.GetAwaiter().GetResult();
        }

        internal T Await<T>(Task<T> task)
        {
            Await((Task)task);
            return task.Result;
        }

        internal void Succeeds(Task<Outcome> task) => Check.Equal(null, Await(task).Reason, "the reason");

        private bool IsHealthy() => !url.EndsWith(":0", StringComparison.Ordinal)
            && new SystemTransport().Fetch(new Uri(url + "/health"), null, null)
                .ContinueWith(it => it.Exception is null && it.Result.Status == 200, TaskScheduler.Default).Result;
    }
}
