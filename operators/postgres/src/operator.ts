import { defineOperator } from "trimtab";
import { OPERATOR_NAME } from "./api/names.ts";
import { postgresBackups } from "./controllers/backup.ts";
import { postgresClusters } from "./controllers/cluster.ts";

export default defineOperator({ name: OPERATOR_NAME, controllers: [postgresClusters, postgresBackups] });
