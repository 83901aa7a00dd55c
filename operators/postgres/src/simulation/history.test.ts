import { expect, test } from "vitest";
import { simulate } from "./history.ts";

test("random histories of faults lose no commit, and recover when the faults end", () => {
  const { histories, stopped, terms, commits } = simulate(0, 2000);
  // A simulation in which little happens would pass too.
  expect(terms).toBeGreaterThan(histories);
  expect(commits).toBeGreaterThan(10 * histories);
  expect(stopped).toBeLessThan(histories / 5);
});

test("members that are told to take a new copy at any moment lose no commit either", () => {
  const { histories, commits } = simulate(0, 500, undefined, true);
  expect(commits).toBeGreaterThan(10 * histories);
});

test("a member that crashes just after its rewind has become consistent recovers", () => {
  expect(simulate(474_009, 1)).toMatchObject({ histories: 1, stopped: 0 });
});

test("a seed gives the same history every time", () => {
  expect(simulate(7, 20)).toEqual(simulate(7, 20));
});

test.each(["no fence", "smaller quorum", "wiped member votes", "promise before fsync"] as const)(
  "the simulator finds a lost commit in a protocol with this flaw: %s",
  (flaw) => {
    const search = () => {
      for (let seed = 0; seed < 10_000; seed++) {
        try {
          simulate(seed, 1, flaw);
        } catch (error) {
          if (/: lost: /.test(String(error))) throw error;
        }
      }
    };
    expect(search).toThrow(/: lost: /);
  },
);
