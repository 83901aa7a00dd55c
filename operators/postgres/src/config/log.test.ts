import { expect, test } from "vitest";
import { logParameters, pleaForWal } from "./log.ts";

const PLEA = "LOG:  waiting for WAL to become available at 1/2000";

test("only the startup process is believed when it asks for WAL", () => {
  const from = (who) => `2027-01-03 01:00:00.000 UTC [17] ${who} ${PLEA}`;
  expect(pleaForWal(from("startup"))).toBe(0x1_0000_2000n);
  const quoting = `${from("client backend 10.0.0.9")}\r${from("startup")}`;
  for (const forged of [from("client backend 10.0.0.9"), `\t${from("startup")}`, quoting]) {
    expect(pleaForWal(forged)).toBeUndefined();
  }
});

test("no log level hides that line", () => {
  const levels = ["error", "Fatal", "panic"].map(
    (level) => logParameters({ log_min_messages: level }).log_min_messages,
  );
  expect(levels).toEqual([undefined, "log", "log"]);
});
