import { existsSync } from "node:fs";
import { join } from "node:path";
import { systemClock as clock, type Logger, messageOf, sleep } from "trimtab";
import { connect } from "trimtab/client";
import { PersistentVolumeClaim } from "trimtab/kinds";
import { variable } from "../api/environment.ts";
import { claimName, DRILLS_ANNOTATION, ORDER_ANNOTATION, ordinalOf } from "../api/names.ts";
import { BACKREST, PATHS, programsOf } from "../api/paths.ts";
import { MAJORS } from "../api/versions.ts";
import { Copilot } from "../autopilot/agent/copilot.ts";
import { podDesk } from "../autopilot/agent/desk.ts";
import { Archivist } from "../backup/archivist.ts";
import { figuresOf } from "../backup/figures.ts";
import { Restorer } from "../backup/restorer.ts";
import { Metrics } from "../insight/metrics.ts";
import { relayLog } from "../insight/pod-log.ts";
import type { BackupFigures, Standing } from "../insight/standing.ts";
import { Bell } from "./bell.ts";
import { ClusterView } from "./cluster-view.ts";
import { ConfigFiles } from "./config-files.ts";
import { Member } from "./member.ts";
import { borrowLibraries } from "./old-programs.ts";
import { serveProbes } from "./probes.ts";
import { Programs } from "./programs.ts";
import { Reporter } from "./reporter.ts";
import { Server } from "./server.ts";
import { Volume } from "./volume.ts";
import { lockVolume } from "./volume-lock.ts";

/** Runs this pod's member until it is told to end. It then hands over if it is the primary, and shuts PostgreSQL down. */
export async function runAgent(log: Logger, ending: AbortSignal): Promise<void> {
  const [cluster, name, namespace] = [variable("CLUSTER_NAME"), variable("POD_NAME"), variable("POD_NAMESPACE")];
  const major = Number(variable("POSTGRES_MAJOR"));
  const postgresOf = (each: number): string => join(programsOf(each).lib, "bin", "postgres");
  const majors = MAJORS.filter((each) => existsSync(postgresOf(each)));
  const identity = { cluster, name, address: variable("POD_IP"), majors };
  let member: Member | undefined;
  let backups: (() => BackupFigures | undefined) | undefined;
  const stopping = new AbortController();
  const { signal } = stopping;
  ending.addEventListener("abort", async () => {
    await member?.handOver();
    stopping.abort();
  });
  const standing = (): Standing => member?.standing ?? { cluster, name, ready: false, state: "Waiting" };
  const metrics = new Metrics({ paths: PATHS, clock, log, standing, backups: () => backups?.() });
  serveProbes(() => member?.ready ?? false, metrics.page);

  const client = await connect({ userAgent: "trimtab-postgres-agent", fieldManager: "agent", timeoutMs: 5000, log });
  const surroundings = { client: client.with({ signal }), namespace, log };
  const reporter = new Reporter(surroundings, { name, uid: variable("POD_UID") }, clock, signal);
  reporter.set({ format: 1, state: "Starting" });

  /** Says what stands in the way, for as long as it does. */
  const persist = async <T>(reason: string, attempt: () => Promise<T>): Promise<T> => {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        reporter.set({ format: 1, state: "Waiting", problem: { reason, message: messageOf(error) } });
        await sleep(clock, 1000, signal);
      }
    }
  };

  const serve = async (): Promise<void> => {
    await persist("WrongImage", async () => {
      if (!majors.includes(major)) throw new Error(`its image has no ${postgresOf(major)}. Correct spec.image`);
    });
    await persist("VolumeUnavailable", async () => {
      if (!(await lockVolume(PATHS.volume))) throw new Error("an earlier pod still uses its volume");
    });
    const claim = await persist("ClaimUnknown", () =>
      surroundings.client.get(PersistentVolumeClaim, { namespace, name: claimName(name) }),
    );

    const bell = new Bell(clock, signal);
    const view = new ClusterView(surroundings, cluster, bell.ring);
    await view.start(signal);
    const volume = new Volume(PATHS.volume, major, claim.metadata.uid);
    const programs = new Programs(() => volume.major, await borrowLibraries());
    const tools = { programs, files: new ConfigFiles(PATHS.sockets), volume, clock };
    const onLine = relayLog("postgres", clock);
    const server = new Server({ ...tools, onLine, onExit: bell.ring });
    const backrest = { ...tools, program: BACKREST.program, signal, onNews: bell.ring };
    const archivist = new Archivist({
      ...backrest,
      folder: BACKREST.own,
      sockets: PATHS.sockets,
      dataDir: () => volume.dataDir,
      order: () => reporter.pod?.metadata.annotations?.[ORDER_ANNOTATION],
    });
    reporter.onAnnotation(ORDER_ANNOTATION, bell.ring);
    backups = () => figuresOf(standing(), archivist.state, view.lease?.metadata.annotations?.[DRILLS_ANNOTATION]);
    const liveRecord = view.liveRecord.bind(view);
    const restorer =
      ordinalOf(name) === 0 ? new Restorer({ ...backrest, folder: BACKREST.source, liveRecord }) : undefined;
    const parts = { ...tools, namespace, server, archivist, signal };
    const copilot = new Copilot({
      ...podDesk(surroundings.client, () => reporter.pod),
      root: PATHS.volume,
      clock,
      log,
    });
    member = new Member({
      identity,
      parts,
      view,
      restorer,
      bell,
      log,
      copilot,
      onReport: (report) => reporter.set(report),
    });
    void copilot.run(member, signal);
    await member.run();
  };

  const untilStopped = (work: Promise<void>): Promise<void> =>
    work.catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  await Promise.all([untilStopped(reporter.run(signal)), untilStopped(serve())]);
}
