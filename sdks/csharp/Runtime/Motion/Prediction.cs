using System;
using System.Collections.Generic;
using System.Linq;

namespace Truetick
{
    /// <summary>
    /// The player's own walk, ahead of the server. The client takes steps of one tick by its own clock.
    /// A move's confirmation says at which tick the server began it, which pairs every later tick with
    /// a local step. Each snapshot's position is then walked on through the steps taken since.
    /// Arguments and results are in units, and all that is kept is in hundredths.
    /// </summary>
    internal sealed class Prediction
    {
        /// <summary>Without word from the server, the walk stops this far ahead of it.</summary>
        private const double MaxLeadMs = 1500;
        private readonly int tickRate;
        private readonly double tickMs;
        private readonly List<Order> unconfirmed = new();
        private Stance from;
        private Stance to;
        private long step;
        private double stepBeganMs;
        /// <summary>The step at whose end the server's last position stands.</summary>
        private long knownStep;
        private double speed;
        private (long Tick, Position Truth)? last;
        /// <summary>As far as the server has told.</summary>
        private Leg? shove;
        private Order? running;
        /// <summary>However far the next snapshot takes the player back, that is no teleport.</summary>
        private bool hasLostDash;
        private Drift drift;

        internal Prediction(Position start, int tickRate, double nowMs)
        {
            (this.tickRate, tickMs, stepBeganMs) = (tickRate, 1000.0 / tickRate, nowMs);
            from = to = new Stance(start.ToHundredths(), null);
        }

        /// <summary>Null while the map loads. The position then follows the server's.</summary>
        internal Walls? Walls { get; set; }

        /// <summary>How far the last snapshot moved the prediction.</summary>
        internal double Error { get; private set; }

        private bool IsTooFarAhead => (step - knownStep) * tickMs >= MaxLeadMs;

        /// <summary>Where to draw the player. It is never inside a wall.</summary>
        internal Position Shown(double nowMs)
        {
            Advance(nowMs);
            var shown = Exact(nowMs) + drift.At(nowMs);
            var rounded = shown.ToHundredths().ToUnits();
            var isInWall = Walls != null && (Walls.Blocks(rounded.X, rounded.Y) || Walls.Blocks(shown.X, shown.Y));
            return isInWall ? new Position(KeptInCell(shown.X, to.At.X), KeptInCell(shown.Y, to.At.Y)) : shown;
        }

        /// <summary>Where the current step or shove ends: the nearest place to stop without turning back.</summary>
        internal Position StepEnd(double nowMs)
        {
            Advance(nowMs);
            return ((DashAt(step + 1) ?? to.Shove)?.Target ?? to.At).ToUnits();
        }

        /// <summary>Without a position, the player stands.</summary>
        internal void Move(string id, Position? position, double nowMs)
        {
            var target = position?.ToHundredths();
            Change(nowMs, target ?? to.At, _ => new Order(id) { Target = target });
        }

        /// <summary>`endFrom` says where a dash ends, given where it begins. An unfinished walk then goes on.</summary>
        internal void Dash(string id, double dashSpeed, Func<Position, Position> endFrom, double nowMs) =>
            Change(nowMs, null, firstStep =>
            {
                var start = firstStep > step ? to.At : from.At;
                var before = TargetAt(firstStep);
                var dash = new Leg(endFrom(start.ToUnits()).ToHundredths(), dashSpeed);
                return new Order(id) { Target = before == start ? null : before, Dash = dash };
            });

        /// <summary>A dash or a knock-back, which the server tells of after the snapshot in which it began.</summary>
        internal void NoteShove(Position target, double shoveSpeed, double nowMs)
        {
            if (last is not var (tick, truth)) return;
            Advance(nowMs);
            shove = target.ToHundredths() == truth ? null : new Leg(target.ToHundredths(), shoveSpeed);
            running ??= new Order("") { FirstStep = knownStep, FirstTick = tick };
            Replay(tick, truth, nowMs, double.PositiveInfinity);
        }

        /// <summary>The server began this move at `tick`, or refused it if there is none.</summary>
        internal void Settle(string id, long? tick)
        {
            var index = unconfirmed.FindIndex(it => it.Id == id);
            if (index < 0) return;
            var order = unconfirmed[index];
            if (tick is null)
            {
                unconfirmed.RemoveAt(index);
                hasLostDash |= order.Dash != null;
                return;
            }
            unconfirmed.RemoveRange(0, index + 1);
            // A move waits for a shove to end, so how long it was on its way makes no difference.
            var waitsFor = shove != null && order.Dash is null ? running : null;
            order.FirstTick = waitsFor is null ? tick.Value : waitsFor.FirstTick + order.FirstStep - waitsFor.FirstStep;
            (running, shove) = (order, order.Dash ?? shove);
        }

        /// <summary>The server drops a character's order when it dies or disconnects.</summary>
        internal void Halt()
        {
            (running, shove) = (null, null);
            unconfirmed.Clear();
        }

        internal void Reconcile(long tick, Position position, double newSpeed, double nowMs)
        {
            Advance(nowMs);
            var truth = position.ToHundredths();
            if (shove is null && WasStopped(tick, truth, newSpeed)) running = null;
            if (shove?.Target == truth || last?.Truth == truth) shove = null;
            (last, speed) = ((tick, truth), newSpeed);
            Replay(tick, truth, nowMs, hasLostDash ? double.PositiveInfinity : Drift.SnapUnits);
            hasLostDash = false;
        }

        private static double KeptInCell(double units, double hundredths)
        {
            var first = Math.Floor(hundredths / Walk.Unit);
            return Math.Min(Math.Max(units, first), first + (Walk.Unit - 1.0) / Walk.Unit);
        }

        /// <summary>`stopsAt` is where the new order ends, if it is a walk.</summary>
        private void Change(double nowMs, Position? stopsAt, Func<long, Order> orderAt)
        {
            Advance(nowMs);
            var before = Exact(nowMs);
            // From rest, a step begins this instant.
            if (from.At == to.At && !IsTooFarAhead) (step, stepBeganMs) = (step + 1, nowMs);
            var endsHere = stopsAt == to.At || TargetAt(step + 1) == to.At;
            var isUnderWay = from.At != to.At && (endsHere || Phase(nowMs) > 0.5);
            var earliest = (unconfirmed.LastOrDefault() ?? running)?.FirstStep ?? 0;
            var firstStep = Math.Max(step + (isUnderWay || IsTooFarAhead ? 1 : 0), earliest);
            var order = orderAt(firstStep);
            order.FirstStep = firstStep;
            unconfirmed.Add(order);
            if (firstStep == step) to = Walked(from, step);
            drift.Add(before - Exact(nowMs), nowMs);
        }

        /// <summary>Walks the server's position on through the steps that have been taken since.</summary>
        private void Replay(long tick, Position truth, double nowMs, double snapUnits)
        {
            var before = Exact(nowMs);
            var paired = running is null ? step : running.FirstStep + tick - running.FirstTick;
            var truthStep = unconfirmed.Count > 0 ? Math.Min(paired, unconfirmed[0].FirstStep - 1) : paired;
            // Ticks that fall without a new zone must not ask for a replay without end.
            truthStep = Math.Max(truthStep, step - 60L * tickRate);
            var (start, end) = (new Stance(from.At + (truth - to.At), null), new Stance(truth, shove));
            for (var each = truthStep + 1; each <= step; each++) (start, end) = (end, Walked(end, each));

            Error = 0;
            // A late stop makes the server overshoot and turn back, which the player need not see.
            if (!IsComingHere(end))
            {
                // If the server's clock is ahead of this one, that is no error of the prediction's.
                if (truthStep > step) (step, stepBeganMs, start) = (truthStep, nowMs, to);
                else Error = to.At.DistanceTo(end.At) / Walk.Unit;
                (from, to) = (start, end);
            }
            knownStep = Math.Min(truthStep, step);
            if (shove is null && truth == (running?.Target ?? truth)) running = null;
            drift.Add(before - Exact(nowMs), nowMs, snapUnits);
        }

        /// <summary>A patch or a teleport drops the order unannounced: the server stands where it could walk.</summary>
        private bool WasStopped(long tick, Position truth, double newSpeed)
        {
            if (running?.Target is not { } target || last is not { } was || Walls is null) return false;
            if (was.Tick < running.FirstTick || was.Tick >= tick || truth != was.Truth) return false;
            var stride = Walk.Stride(Walls, truth, new Leg(target, Math.Min(newSpeed, speed)), tickRate) - truth;
            return Math.Max(Math.Abs(stride.X), Math.Abs(stride.Y)) >= 1;
        }

        /// <summary>Whether the prediction has reached its last target, and the server will from where it is.</summary>
        private bool IsComingHere(Stance server)
        {
            if (TargetAt(step + 1) != to.At || speed == 0 || server.Shove != null) return false;
            var (start, end) = (server.At.ToUnits(), to.At.ToUnits());
            return start.DistanceTo(end) <= Drift.SnapUnits && Walls != null && Walls.IsClear(start, end);
        }

        private void Advance(double nowMs)
        {
            while (nowMs - stepBeganMs >= tickMs)
            {
                from = to;
                if (IsTooFarAhead)
                {
                    stepBeganMs = nowMs;
                    return;
                }
                stepBeganMs += tickMs;
                to = Walked(from, ++step);
            }
        }

        private Position? TargetAt(long at)
        {
            for (var index = unconfirmed.Count - 1; index >= 0; index--)
            {
                if (unconfirmed[index].FirstStep <= at) return unconfirmed[index].Target;
            }
            return running?.Target;
        }

        private Leg? DashAt(long at)
        {
            for (var index = unconfirmed.Count - 1; index >= 0; index--)
            {
                if (unconfirmed[index] is { Dash: { } dash } order && order.FirstStep == at) return dash;
            }
            return null;
        }

        private Stance Walked(Stance start, long at)
        {
            var pushed = DashAt(at) ?? start.Shove;
            var leg = pushed ?? (TargetAt(at) is { } target ? new Leg(target, speed) : (Leg?)null);
            if (leg is null || Walls is null) return start;
            var end = Walk.Stride(Walls, start.At, leg.Value, tickRate);
            return new Stance(end, end == start.At || end == leg.Value.Target ? null : pushed);
        }

        private double Phase(double nowMs) => Math.Max(nowMs - stepBeganMs, 0) / tickMs;

        private Position Exact(double nowMs) => from.At.ToUnits().Lerp(to.At.ToUnits(), Phase(nowMs));

        /// <summary>A place at the end of a step, with the dash or knock-back that goes on from there.</summary>
        private readonly struct Stance
        {
            internal readonly Position At;
            internal readonly Leg? Shove;

            internal Stance(Position at, Leg? shove) => (At, Shove) = (at, shove);
        }

        private sealed class Order
        {
            internal readonly string Id;
            /// <summary>Without one, the player stands.</summary>
            internal Position? Target;
            /// <summary>Comes before the walk to the target.</summary>
            internal Leg? Dash;
            internal long FirstStep;
            internal long FirstTick;

            internal Order(string id) => Id = id;
        }
    }
}
