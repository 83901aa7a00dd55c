import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { systemClock as clock, type Logger } from "trimtab";
import { Programs } from "../agent/programs.ts";
import { variable } from "../api/environment.ts";
import { BACKREST, PATHS } from "../api/paths.ts";
import { parseTask } from "../protocol/drill.ts";
import { parseRepository, REPOSITORY_KEY } from "../protocol/repository.ts";
import { drill } from "./drill.ts";

/** Runs in a drill's pod. Gives whether the drill has passed. */
export async function runDrill(log: Logger, signal: AbortSignal): Promise<boolean> {
  const major = Number(variable("POSTGRES_MAJOR"));
  const outcome = await drill({
    task: parseTask(variable("DRILL_TASK")),
    repository: parseRepository(await readFile(join(PATHS.secret, REPOSITORY_KEY), "utf8")),
    programs: new Programs(() => major, {}),
    ...{ program: BACKREST.program, folder: BACKREST.own, dataDir: join(PATHS.volume, "drill") },
    ...{ major, clock, signal, log },
  });
  if (outcome.failure === undefined) log.info("The drill has passed");
  else log.error(`The drill has failed: ${outcome.failure}`);
  await writeFile("/dev/termination-log", JSON.stringify(outcome));
  return outcome.failure === undefined;
}
