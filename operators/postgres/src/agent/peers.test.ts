import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { connect } from "node:tls";
import { until } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { hostOf } from "../api/names.ts";
import { hostsOf, newAuthority, tlsFor } from "../controllers/certificates.ts";
import { formatBeat, SILENCE_MS } from "../protocol/beat.ts";
import { member } from "../protocol/members.fixture.ts";
import { poolerPassword } from "../protocol/pooling.ts";
import { Hearing, TICK_MS } from "./hearing.ts";
import { Peers } from "./peers.ts";

async function credentialsOf(password: string) {
  const tls = await tlsFor({}, await newAuthority("db", new Date()), hostsOf("db", "prod"), new Date());
  return { ...tls, "app-password": "", "replicator-password": password };
}

const ours = await credentialsOf("secret");
const beat = { format: 1, ...member(0), failing: false, suspects: false, willing: true } as const;
const speakerAt = { name: "db-0", address: "127.0.0.1", host: hostOf("db", "prod", "db-0") };

/** Member db-0, which speaks, and another that dials it. */
async function pair(speakers = ours) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const [speaker, listener] = ["127.0.0.1", "127.0.0.2"].map(
    (address) => new Peers({ address, port, onNews() {}, onError: (error) => expect.unreachable(error.message) }),
  );
  onTestFinished(() => [speaker, listener].forEach((each) => void each.close()));
  speaker.say(beat);
  speaker.tick([], speakers);
  return { port, speaker, listener };
}

test("a member hears another's news at once, and misses it after enough silent ticks", async () => {
  const { speaker, listener } = await pair();
  listener.tick([speakerAt], ours);
  await until("it is heard", () => listener.beats.length > 0);
  speaker.say({ ...beat, failing: true });
  await until("its news is heard", () => listener.beats[0]?.failing);
  for (let tick = 0; tick < SILENCE_MS / TICK_MS; tick++) listener.tick([speakerAt], ours);
  expect(listener.beats).toEqual([{ ...beat, failing: true }]);
  listener.tick([speakerAt], ours);
  expect(listener.beats).toEqual([]);
});

test.each([
  ["a wrong password", "guess\n"],
  ["an endless line", "x".repeat(100_000)],
])("a caller with %s is told nothing", async (_, login) => {
  const { port } = await pair();
  const socket = connect({ host: "127.0.0.1", port, servername: speakerAt.host, ca: ours["ca.crt"] });
  let told = "";
  socket.on("data", (chunk) => (told += chunk)).on("error", () => {});
  await once(socket, "secureConnect");
  socket.write(login);
  await new Promise((resolve) => socket.on("close", resolve));
  expect(told).toBe("");
});

test("a member of another cluster is not listened to, though it has the same name and password", async () => {
  const [stranger, friend] = [await pair(await credentialsOf("secret")), await pair()];
  for (const { listener } of [stranger, friend]) listener.tick([speakerAt], ours);
  await until("the friend, dialled later, is heard", () => friend.listener.beats.length > 0);
  friend.speaker.say({ ...beat, failing: true });
  await until("and heard again", () => friend.listener.beats[0]?.failing);
  expect(stranger.listener.beats).toEqual([]);
});

test("a hold waits for each pooler that is connected, and for no member", async () => {
  const { port, speaker, listener } = await pair();
  const poolers = [0, 1].map(() => new Hearing({ port, onNews() {} }));
  onTestFinished(() => poolers.forEach((each) => void each.close()));
  listener.tick([speakerAt], ours);
  for (const pooler of poolers) pooler.tick([speakerAt], { ca: ours["ca.crt"], password: poolerPassword(ours) });
  speaker.say({ ...beat, hold: "first" });
  await until("all hear of it", () => [listener, ...poolers].every(({ beats }) => beats[0]?.hold === "first"));
  expect(speaker.poolersYetToSay("first")).toBe(2);

  poolers[0].answer("db-0", "first");
  await until("one has answered", () => speaker.poolersYetToSay("first") === 1);
  expect(speaker.poolersYetToSay("second")).toBe(2);
  poolers[0].tell(speakerAt.address, "{}");
  await until("its figures have come", () => speaker.poolerFigures.length === 1);
  expect(speaker.poolersYetToSay("first")).toBe(1);
  poolers[1].close();
  await until("the other has gone", () => speaker.poolersYetToSay("first") === 0);
});

test("a heartbeat from a pooler is not taken for a member's", async () => {
  const { port, speaker } = await pair();
  const socket = connect({ host: "127.0.0.1", port, servername: speakerAt.host, ca: ours["ca.crt"] });
  onTestFinished(() => void socket.destroy());
  const line = formatBeat({ ...beat, ...member(1) });
  socket.on("error", () => {}).write(`${poolerPassword(ours)}\n${line}\n`);
  await until("it has been read", () => speaker.poolerFigures[0] === line);
  expect(speaker.beats).toEqual([]);
});
