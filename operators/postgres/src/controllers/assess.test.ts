import { expect, test } from "vitest";
import { active, member } from "../protocol/members.fixture.ts";
import { lagsOf } from "../protocol/report.ts";
import { assess } from "./assess.ts";

const plan = { replicas: 3, synchronous: true };
const statefulSet = {
  metadata: { generation: 1 },
  spec: { template: { metadata: { annotations: { wish: "b" } } } },
  status: { observedGeneration: 1, updateRevision: "new" },
};
const seat = (ordinal, report, { template = "new", wish = "a", ready = true } = {}) => ({
  name: member(ordinal).name,
  pod: { metadata: { labels: { "controller-revision-hash": template }, annotations: { wish } } },
  ready,
  report: { ...member(ordinal), term: 1, revision: "r", state: "Streaming", ...report },
});
const serving = { state: "Serving", followers: { "db-1": 0, "db-2": 64 } };
const judge = (record, ...seats) => assess({ plan, revision: "r", record, statefulSet, seats });

test("a whole cluster waits for nothing, and shows each standby's lag", () => {
  const { status, waiting } = judge(active, seat(0, serving), seat(1), seat(2));
  expect([waiting, status.members?.map(({ lagMiB }) => lagMiB)]).toEqual([undefined, [undefined, 0, 64]]);
  const lags = [15.9, 16, 100].map((mib, ordinal) => ({ ...member(ordinal), lagBytes: mib * 2 ** 20 }));
  expect(lagsOf(lags, lags)).toEqual({ "db-0": 0, "db-1": 16, "db-2": 64 });
  expect(lagsOf(lags, [member(0, "wiped"), member(1)])).toEqual({ "db-1": 16 });
});

test("a standby that the primary does not see is not streaming, whatever it last said", () => {
  const { status, waiting } = judge(active, seat(0, { ...serving, followers: { "db-1": 0 } }), seat(1), seat(2));
  expect([status.members?.[2]?.state, waiting?.reason]).toEqual(["Waiting", "NotStreaming"]);
});

test("during an election there is no primary, a silent one does not serve, and no voter is rolled out", () => {
  const voter = (ordinal) => seat(ordinal, { term: 2, state: "Fenced" }, { template: "old", ready: false });
  const { status, waiting, replace } = judge(
    { ...active, term: 2, election: {} },
    seat(0, serving),
    voter(1),
    voter(2),
  );
  expect([status.primary, waiting?.reason, replace]).toEqual([undefined, "FailingOver", undefined]);
  expect(status.members?.[0]).toMatchObject({ role: "Standby", state: "Waiting", ready: false });
});

test("a change that the owner did not make restarts no pod outside the window", () => {
  const seats = (wish) => [serving, {}, {}].map((report, ordinal) => seat(ordinal, report, { template: "old", wish }));
  const outcome = (wish, inWindow) => {
    const { held, replace, waiting } = assess({
      plan,
      revision: "r",
      record: active,
      statefulSet,
      seats: seats(wish),
      inWindow,
    });
    return [held.length, replace?.seat.name, waiting?.reason];
  };
  expect(outcome("b", false)).toEqual([3, undefined, undefined]);
  expect(outcome("b", true)).toEqual([0, "db-2", "RollingOut"]);
  expect(outcome("a", false)).toEqual([0, "db-2", "RollingOut"]);
});

test("a member that has only just become unready is not replaced as broken", () => {
  const lagging = seat(1, {}, { template: "old", ready: false });
  lagging.pod.status = { conditions: [{ type: "Ready", status: "False", lastTransitionTime: "2026-01-01T00:00:00Z" }] };
  const seats = [seat(0, serving), lagging, seat(2)];
  const at = (time) => assess({ plan, revision: "r", record: active, statefulSet, seats, now: new Date(time) });
  expect(at("2026-01-01T00:00:05Z")).toMatchObject({ replace: undefined, recheck: new Date("2026-01-01T00:00:30Z") });
  expect(at("2026-01-01T00:00:30Z")).toMatchObject({ replace: { seat: { name: "db-1" } }, recheck: undefined });
});
