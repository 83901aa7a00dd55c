// Rewrites docs/postgres-api.md from the PostgreSQL operator's CRDs.
import { writeFileSync } from "node:fs";
import { POSTGRES_API_FILE, postgresApiPage } from "./postgres-api.ts";

writeFileSync(POSTGRES_API_FILE, postgresApiPage());
