import type { Credentials } from "../protocol/credentials.ts";
import type { Session } from "./session.ts";

export async function ensurePoolerAccount(_session: Session, _credentials: Credentials): Promise<void> {}
