using System;
using System.Linq;

namespace Truetick.Tests
{
    internal static class MotionTests
    {
        public static void PlainMovementAllocatesNothing() => Check.Equal(0, Crowd.Measure(200).Bytes, "the bytes allocated");

        public static void ThePlayerMovesAtOnceAndHaltsWithoutSnapshots()
        {
            foreach (var tickRate in new[] { 10, 20, 60 })
            {
                using var fake = new FakeServer().Join(2, tickRate);
                fake.Game.Steer(new Position(1, 0));
                fake.Wait(250);
                Check.Near(101.25, fake.Game.PositionOf(fake.Game.Player).X, "x after 250 ms");
                fake.Wait(3000);
                Check.Near(107.5, fake.Game.PositionOf(fake.Game.Player).X, "x, 1.5 s ahead");
            }
        }

        /// <summary>The server gets the order 200 ms late, and its snapshots take as long, with jitter.</summary>
        public static void DelayCausesNoCorrectionInAWalkOrADash()
        {
            var walls = new Walls(JsonValue.Parse("{\"width\":99,\"height\":99}"));
            foreach (var (tickRate, speed) in new[] { (10, 5), (60, 5), (10, 12), (60, 12) })
            {
                var (start, goal, tickMs, random) = (new Position(10, 10), new Position(40, 10), 1000.0 / tickRate, new Random(1));
                var own = new Prediction(start, tickRate, 0) { Walls = walls };
                own.Reconcile(0, start, 5, 0);
                if (speed == 5) own.Move("1", goal, 0);
                else own.Dash("1", speed, _ => goal, 0);
                var (truth, firstTick) = (start.ToHundredths(), tickRate / 5);
                for (var tick = 1; tick < 2 * tickRate; tick++)
                {
                    var nowMs = 200 + (tick + random.NextDouble()) * tickMs;
                    if (tick == firstTick) own.Settle("1", tick);
                    if (tick >= firstTick) truth = Walk.Stride(walls, truth, new Leg(goal.ToHundredths(), speed), tickRate);
                    own.Reconcile(tick, new Position(Math.Floor(truth.X), truth.Y).ToUnits(), 5, nowMs);
                    Check.Near(10 + speed * nowMs / 1000, own.Shown(nowMs).X, $"x at tick {tick} of {tickRate} Hz");
                }
            }
        }

        public static void OthersAreDrawnOneTickBehindEvenAfterHeldSnapshots()
        {
            foreach (var tickRate in new[] { 10, 60 })
            {
                using var fake = new FakeServer().Join(2, tickRate);
                fake.NowMs += 3 * fake.Game.TickMs;
                fake.Push(Crowd.Quiet.Concat(Crowd.Quiet).Concat(Crowd.Quiet).ToArray());
                fake.Wait(fake.Game.TickMs / 2);
                Check.Near(3.5, fake.Game.SeenTick, "the tick shown");
                Check.Near(101.25, fake.Game.PositionOf(fake.Game.Entities["player-1"]).X, "x");
            }
        }

        public static void ARefusedSkillLosesItsProjectileAndLearnsItsCooldown()
        {
            using var fake = new FakeServer().Join();
            Cast? cancelled = null;
            fake.Game.CastCancelled += (cast, _) => cancelled = cast;
            var answer = fake.Game.Aim("bolt", new Position(100, 110));
            Check.Near(2000, fake.Game.CooldownMs("bolt"), "the expected cooldown");
            fake.Wait(100);
            Check.Near(101, fake.Game.Projectiles().Single().Position.Y, "the projectile's y");
            fake.Push(Crowd.Refusal('1', 7));
            Check.Equal(("on_cooldown", "bolt", 0), (answer.Result.Reason, cancelled?.SkillId, fake.Game.Projectiles().Count), "the refusal");
            fake.Wait(40);
            Check.Near(660, fake.Game.CooldownMs("bolt"), "the cooldown");
        }
    }
}
