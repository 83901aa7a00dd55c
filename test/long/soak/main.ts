// Steady changes to 1,000 objects under three replicas, while the API server, connections and replicas are killed.
import { parseArgs } from "node:util";
import { sleep, systemClock } from "../../../src/runtime/clock.ts";
import { messageOf } from "../../../src/runtime/errors.ts";
import { machineTime } from "../fleet/protocol.ts";
import type { Heap } from "../fleet/replica.ts";
import { type Ground, runSuite } from "../fleet/suite.ts";
import { Crew } from "./crew.ts";
import { overlaps, passesOf, tenuresOf, trespasses } from "./evidence.ts";
import { faultsFor } from "./faults.ts";
import { Load } from "./load.ts";
import { Random } from "./random.ts";

function readOptions(): { minutes: number; seed: string; elect: boolean } {
  try {
    const { values } = parseArgs({
      options: {
        minutes: { type: "string", default: "20" },
        seed: { type: "string", default: "1" },
        "no-election": { type: "boolean" },
      },
    });
    const minutes = Number(values.minutes);
    if (!(minutes > 0 && minutes <= 1440)) throw new Error("--minutes must be above 0 and at most 1440");
    return { minutes, seed: values.seed, elect: !values["no-election"] };
  } catch (error) {
    console.error(`error: ${messageOf(error)}\nOptions: --minutes N (20), --seed TEXT (1), --no-election`);
    return process.exit(2);
  }
}

const { minutes, seed, elect } = readOptions();
let passed = true;

function check(holds: boolean, text: string, details: readonly string[] = []): void {
  console.log(`${holds ? "ok  " : "FAIL"}  ${text}`);
  for (const detail of details.slice(0, 5)) console.log(`        ${detail}`);
  passed &&= holds;
}

const mib = ({ bytes }: Heap): string => `${(bytes / 2 ** 20).toFixed(2)} MiB`;

function spread(values: readonly number[]): string {
  const sorted = values.map(Math.round).sort((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`;
}

/** One of every fault, so that the heap is first measured with the code for elections, relists and errors compiled. */
async function warmUp(ground: Ground, crew: Crew): Promise<void> {
  for (const fault of faultsFor(ground, crew, new Random(`${seed}/warm-up`))) {
    await crew.crownSurvivor();
    await fault.strike();
    await crew.leader();
    await crew.replenish();
  }
  await crew.crownSurvivor();
}

/** Rounds of every fault in a seeded order, with calm after each. The survivor leads in two calms of three. */
async function storm(ground: Ground, crew: Crew): Promise<void> {
  const random = new Random(`${seed}/faults`);
  const faults = faultsFor(ground, crew, random);
  const began = machineTime();
  for (;;) {
    for (const fault of random.shuffled(faults)) {
      if (machineTime() - began >= minutes * 60_000) return crew.crownSurvivor();
      console.log(`${((machineTime() - began) / 1000).toFixed(0).padStart(5)} s  ${fault.name}`);
      await fault.strike();
      await crew.leader();
      await crew.replenish();
      if (random.below(3) > 0) await crew.crownSurvivor();
      await sleep(systemClock, 4000 + random.below(8000));
    }
    console.log(`         the survivor's heap, under load: ${mib(await crew.survivor.replica.heap())}`);
  }
}

function checkExclusion(crew: Crew): void {
  const { histories } = crew;
  const [passes, writes] = [histories.flatMap(passesOf), histories.flatMap(({ writes }) => writes)];
  const overlapping = overlaps(histories);
  const text = `${overlapping.length} of ${passes.length} passes overlapped another replica's`;
  check(overlapping.length === 0 && passes.length > 0, text, overlapping);
  const { found, inFlight } = trespasses(histories);
  const late = `${writes.length} writes in all; ${inFlight} were in flight at a freeze`;
  check(found.length === 0 && writes.length > 0, `${found.length} passes or writes without the lease (${late})`, found);
}

function checkSurvivor(
  crew: Crew,
  [first, last]: readonly [Heap, Heap],
  [began, ended]: readonly [number, number],
): void {
  const own = tenuresOf(crew.histories).filter(({ id }) => id === crew.survivor.id);
  const ledMs = own.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(to, ended) - Math.max(from, began)), 0);
  const share = ledMs / (ended - began);
  check(
    share >= 0.25,
    `the replica that lived throughout led ${Math.round(share * 100)}% of it, in ${own.length} terms`,
  );
  const growth = last.bytes / first.bytes - 1;
  const sockets = `sockets ${first.sockets} -> ${last.sockets}`;
  check(Math.abs(growth) <= 0.1, `its heap: ${mib(first)} -> ${mib(last)} (${(growth * 100).toFixed(1)}%); ${sockets}`);
}

function printHandovers({ handovers }: Crew): void {
  for (const signal of new Set(handovers.map((each) => each.signal))) {
    const own = handovers.filter((each) => each.signal === signal);
    const [lease, pass] = [spread(own.map((each) => each.leaseMs)), spread(own.map((each) => each.passMs))];
    console.log(`      ${own.length} handovers after ${signal}: lease taken ${lease}; first pass ${pass}`);
  }
}

await runSuite(async (ground) => {
  console.log(`Seed ${seed}, ${minutes} min, election ${elect ? "on" : "off, and so no faults"}`);
  const load = new Load(ground.admin, new Random(`${seed}/load`));
  const crew = new Crew(ground, elect);
  await crew.replenish();
  await load.populate();
  await load.converged();
  if (!elect) {
    await load.during(() => sleep(systemClock, minutes * 60_000));
    checkExclusion(crew);
    return passed;
  }

  await load.during(() => warmUp(ground, crew));
  await load.converged();
  const [first, began, changesBefore] = [await crew.survivor.replica.heap(), machineTime(), load.changes];
  console.log(`Warmed up, with a heap of ${mib(first)}`);
  await load.during(() => storm(ground, crew));
  const ended = machineTime();
  const objects = await load.converged();
  const seconds = ((machineTime() - ended) / 1000).toFixed(1);
  check(
    true,
    `${objects} objects converged within ${seconds} s of the last of ${load.changes - changesBefore} changes`,
  );
  const last = await crew.survivor.replica.heap();
  checkExclusion(crew);
  checkSurvivor(crew, [first, last], [began, ended]);
  printHandovers(crew);
  return passed;
});
