// Backups, restores and drills on real pods, with pgBackRest and MinIO.
import { runVitest } from "../run-vitest.ts";

runVitest("backup");
