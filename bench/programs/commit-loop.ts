import { setTimeout } from "node:timers/promises";
import pg from "pg";

// The one client of every subject. Its time-outs are short, so that a gap is the server's and not the client's.
const CONNECT_TIMEOUT_MS: number = 250;
const QUERY_TIMEOUT_MS: number = 1000;
const RETRY_PAUSE_MS: number = 20;
const COMMIT_PAUSE_MS: number = 20;

/** Where and as whom to connect comes as JSON, since it holds a CA. */
const login = JSON.parse(process.env.LOGIN ?? "") as pg.ClientConfig;
let id = 0;
let resting = false;
process.on("SIGUSR2", () => {
  resting = !resting;
});

/** Prints "ID MILLISECONDS" for each acknowledged commit. An id whose outcome is unknown is never used again. */
async function commitUntilFailure(client: pg.Client): Promise<never> {
  await client.connect();
  for (;;) {
    await client.query("insert into ledger values ($1)", [++id]);
    console.log(id.toString(), performance.now().toFixed(1));
    do await setTimeout(COMMIT_PAUSE_MS);
    while (resting);
  }
}

async function keepCommitting(): Promise<never> {
  for (;;) {
    const timeouts = { connectionTimeoutMillis: CONNECT_TIMEOUT_MS, query_timeout: QUERY_TIMEOUT_MS };
    const client = new pg.Client({ ...login, ...timeouts }).on("error", () => {});
    await commitUntilFailure(client).catch((error: unknown) => console.error(String(error)));
    client.end().catch(() => {});
    await setTimeout(RETRY_PAUSE_MS);
  }
}

void keepCommitting();
