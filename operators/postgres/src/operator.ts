import { defineOperator } from "trimtab";
import { postgresClusters } from "./controllers/cluster.ts";

export default defineOperator({ name: "postgres-operator", controllers: [postgresClusters] });
