using System;
using System.Threading.Tasks;

namespace Truetick
{
    // Turns places and headings into moves.
    public sealed partial class Game
    {
        /// <summary>A heading leads from the player to the map's edge, so it waits until both are known.</summary>
        private (Position Heading, TaskCompletionSource<Task<Outcome>> Answer)? waitingSteer;

        private bool IsAwaitingMap => Status != ConnectionStatus.Closed && (!isLoaded || Map.ZoneId != ZoneId);

        /// <summary>Walks straight there, sliding along walls. Completes when the walk begins.</summary>
        public Task<Outcome> Move(Position position, int? direction = null)
        {
            DropWaitingSteer("superseded");
            return Act("move", Data().With("direction", (long?)direction), position);
        }

        /// <summary>Walks along a heading until <see cref="Stop"/> or another move. Call it when the heading changes.</summary>
        public Task<Outcome> Steer(Position heading)
        {
            if (!double.IsFinite(heading.Length)) return Refused("malformed");
            if (heading.Length == 0) return Stop();
            return IsAwaitingMap ? SteerLater(heading) : Move(EdgeAlong(heading));
        }

        /// <summary>Stops where the player sees itself, even if the server is not there yet.</summary>
        public Task<Outcome> Stop() => !isLoaded && IsAwaitingMap ? SteerLater(default) : Move(motion.Own.StepEnd(clock()));

        /// <summary>An axis that is already at the edge slides along it.</summary>
        private Position EdgeAlong(Position heading)
        {
            var (from, way) = (motion.Own.StepEnd(clock()), heading * (1 / heading.Length));
            var last = new Position(Map.Width - 1.0 / Walk.Unit, Map.Height - 1.0 / Walk.Unit);
            static double Room(double at, double ahead, double edge) =>
                ((ahead > 0 ? edge : 0) - at) / ahead is >= 1 and var room ? room : double.PositiveInfinity;
            var reach = Math.Min(Room(from.X, way.X, last.X), Room(from.Y, way.Y, last.Y));
            var to = from + way * (double.IsFinite(reach) ? reach : 1);
            return new Position(Math.Min(Math.Max(to.X, 0), last.X), Math.Min(Math.Max(to.Y, 0), last.Y));
        }

        private Task<Outcome> SteerLater(Position heading)
        {
            DropWaitingSteer("superseded");
            waitingSteer = (heading, new());
            return waitingSteer.Value.Answer.Task.Unwrap();
        }

        private void SendWaitingSteer()
        {
            if (IsAwaitingMap || waitingSteer is not var (heading, answer)) return;
            waitingSteer = null;
            Forward(Steer(heading), answer);
        }

        private void DropWaitingSteer(string reason)
        {
            if (waitingSteer is not var (_, answer)) return;
            waitingSteer = null;
            Forward(Refused(reason), answer);
        }

        /// <summary>In its callers, the closure would be allocated at every call, and so at every frame.</summary>
        private void Forward(Task<Outcome> outcome, TaskCompletionSource<Task<Outcome>> answer) =>
            completions.Enqueue(() => answer.SetResult(outcome));
    }
}
