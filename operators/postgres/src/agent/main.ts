import { fileURLToPath } from "node:url";
import { messageOf } from "trimtab";
import { PATHS } from "../api/paths.ts";
import { runDrill } from "../backup/run-drill.ts";
import { podLogger } from "../insight/pod-log.ts";
import { install } from "./install.ts";
import { keepPrograms } from "./old-programs.ts";
import { runAgent } from "./run.ts";

const log = podLogger("agent");

async function main([command, major]: readonly string[]): Promise<number> {
  if (command === "install") await install(fileURLToPath(import.meta.url), PATHS.tools);
  else if (command === "keep") await keepPrograms(Number(major));
  else if (command === "run" || command === "drill") {
    const stopping = new AbortController();
    // The stock images ask to be stopped by SIGINT.
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stopping.abort());
    if (command === "drill") return (await runDrill(log, stopping.signal)) ? 0 : 1;
    await runAgent(log, stopping.signal);
  } else {
    process.stderr.write("Usage: agent install|keep MAJOR|run|drill\n");
    return 2;
  }
  return 0;
}

try {
  process.exit(await main(process.argv.slice(2)));
} catch (error) {
  log.error(messageOf(error));
  process.exit(1);
}
