import fc from "fast-check";
import { expect, test } from "vitest";
import { formatKeyrings, nextKeyring, otherSide, parseKeyrings } from "./rotation.ts";

const PERIOD = 100;
const ring = { active: "own", password: "a", since: 0 } as const;
const at = (more) => ({ now: 0, periodMs: PERIOD, published: undefined, confirmed: false, fresh: "new", ...more });

test("the Secret turns to the other login only after the primary has its password", () => {
  expect(nextKeyring(ring, at({ now: 99 }))).toEqual(ring);
  const staged = nextKeyring(ring, at({ now: 100 }));
  expect(nextKeyring(staged, at({ now: 900, fresh: "other" }))).toEqual({ ...ring, spare: "new", staged: true });
  const turned = nextKeyring(staged, at({ now: 900, confirmed: true }));
  expect(turned).toEqual({ active: "alternate", password: "new", since: 900, spare: "a" });
  expect(nextKeyring(turned, at({ periodMs: undefined }))).toEqual({ ...turned, spare: undefined });
});

test("the Secret's password wins, and the Secret and the keyring make up for each other's loss", () => {
  expect(nextKeyring(ring, at({ published: { side: "own", password: "edited" } })).password).toBe("edited");
  expect(nextKeyring(ring, at({ published: { side: "own", password: undefined } }))).toEqual(ring);
  const recovered = nextKeyring(undefined, at({ now: 5, published: { side: "alternate", password: "b" } }));
  expect(recovered).toEqual({ active: "alternate", password: "b", since: 5 });
});

test("through crashes and a slow primary, a login works while the Secret names it and for a period after", () => {
  const step = fc.record({ wait: fc.nat(60), crash: fc.boolean(), primaryActs: fc.boolean() });
  let rotations = 0;
  fc.assert(
    fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
      let [now, stored, taken] = [0, formatKeyrings(new Map([["r", ring]])), ""];
      const server = { own: "a" };
      const logins = [{ side: "own", password: "a", until: Infinity }];
      for (const [index, { wait, crash, primaryActs }] of steps.entries()) {
        now += wait;
        const published = logins.at(-1);
        const circumstances = at({ now, published, confirmed: taken === stored, fresh: `p${index}` });
        const next = nextKeyring(parseKeyrings(stored).get("r"), circumstances);
        if (next.password !== published.password) {
          published.until = now + PERIOD;
          logins.push({ side: next.active, password: next.password, until: Infinity });
          rotations++;
        }
        if (!crash) stored = formatKeyrings(new Map([["r", next]]));
        if (primaryActs) {
          const { active, password, spare } = parseKeyrings(stored).get("r");
          Object.assign(server, { [active]: password, [otherSide(active)]: spare });
          taken = stored;
        }
        expect(logins.filter(({ side, password, until }) => now < until && server[side] !== password)).toEqual([]);
      }
    }),
    { seed: 4, numRuns: 200 },
  );
  expect(rotations).toBeGreaterThan(200);
});

test("damaged keyrings are refused without repeating a password", () => {
  expect(() => parseKeyrings('{"format":1,"roles":[["r",{"password":"hush"}]]}')).toThrow(/^(?!.*hush).*is damaged/);
  expect(() => parseKeyrings('{"format":2,"roles":[]}')).toThrow(/format/);
});
