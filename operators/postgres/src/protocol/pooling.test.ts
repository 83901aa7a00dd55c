import fc from "fast-check";
import { expect, test } from "vitest";
import { type Beat, formatBeat, parseBeat } from "./beat.ts";
import { active, member, system } from "./members.fixture.ts";
import { courseFor, parsePoolerPlan, poolerPassword } from "./pooling.ts";

const at = (ordinal: number, term: number) => ({ address: `10.0.0.${ordinal + 1}`, term, system: system.id });

/** Member `ordinal`, under a record in which `leader` is the primary of `term`. */
function beat(ordinal: number, leader: number, term: number, more: Partial<Beat> = {}): Beat {
  const record = { ...active, term, primary: { ...member(leader), address: at(leader, term).address } };
  return { format: 1, ...member(ordinal), record, failing: false, suspects: false, willing: true, ...more };
}
const serving = (ordinal: number, term: number, more = {}) => beat(ordinal, ordinal, term, { serving: true, ...more });
const waits = { target: undefined, abandon: false };

test("a switchover is held, acknowledged, and resumed on the successor", () => {
  const last = at(0, 1);
  expect(courseFor([serving(0, 1), beat(1, 0, 1)], last)).toEqual({ target: last, abandon: false, holds: new Map() });
  expect(courseFor([serving(0, 1, { hold: "w" })], last)).toEqual({ ...waits, holds: new Map([["db-0", "w"]]) });
  expect(courseFor([beat(0, 0, 1), beat(1, 0, 1)], last)).toMatchObject(waits);
  expect(courseFor([beat(1, 1, 2)], undefined)).toMatchObject(waits);
  expect(courseFor([serving(1, 2)], undefined).target).toEqual(at(1, 2));
});

test("silence or a failing primary holds new work, and only a new term ends what runs", () => {
  expect(courseFor([], at(0, 1))).toMatchObject(waits);
  expect(courseFor([serving(0, 1, { failing: true })], at(0, 1))).toMatchObject(waits);
  expect(courseFor([serving(0, 1), beat(1, 0, 2)], at(0, 1))).toMatchObject({ target: undefined, abandon: true });
});

test("a primary that comes back at another address in the same term is followed there", () => {
  const last = { ...at(0, 1), address: "10.9.9.9" };
  expect(courseFor([serving(0, 1)], last)).toMatchObject({ target: at(0, 1), abandon: true });
});

test("an upgraded database at the same address is another primary", () => {
  expect(courseFor([serving(0, 1)], { ...at(0, 1), system: "6" })).toMatchObject({ target: at(0, 1), abandon: true });
});

test("the term of another database system deposes nobody", () => {
  const foreign = beat(1, 1, 9);
  const record = { ...foreign.record, system: { id: "9", major: 15 } };
  expect(courseFor([serving(0, 1), { ...foreign, record }], at(0, 1))).toMatchObject({
    target: at(0, 1),
    abandon: false,
  });
});

test("whatever a pooler did before, it serves exactly when the latest term's primary says that it does", () => {
  const state = fc.record({
    term: fc.integer({ min: 1, max: 4 }),
    serving: fc.boolean(),
    hold: fc.option(fc.uuid(), { nil: undefined, freq: 2 }),
  });
  const last = fc.option(
    fc.integer({ min: 1, max: 4 }).map((term) => at(term % 3, term)),
    { nil: undefined },
  );
  const property = fc.property(fc.array(state, { maxLength: 3 }), last, (states, last) => {
    const beats = states.map(({ term, ...more }, n) => parseBeat(formatBeat(beat(n, term % 3, term, more))));
    const term = Math.max(...states.map((each) => each.term));
    const own = states[term % 3];
    const open = own?.term === term && own.serving && !own.hold;
    expect(courseFor(beats, last).target).toEqual(open ? at(term % 3, term) : undefined);
  });
  fc.assert(property, { seed: 6432, numRuns: 1000 });
});

test("a hold that would be two lines when sent back is no heartbeat", () => {
  expect(() => parseBeat(formatBeat(serving(0, 1, { hold: "a\nb" })))).toThrow("damaged at hold");
});

test("the pooler's password is fixed for good by the replication password", () => {
  expect(poolerPassword({ "replicator-password": "secret" })).toBe(
    "37a969ee5fa73edf77ef614d541f33f959c9f4b905aff069456fcb0da0b2258c",
  );
});

test("a plan with text where PgBouncer's file needs a number is refused", () => {
  const plan = { format: 1, members: 3, mode: "Session", poolSize: "1\nauth_type = trust", maxClients: 1 };
  expect(() => parsePoolerPlan(JSON.stringify(plan))).toThrow("The pooler's plan is damaged at poolSize");
});
