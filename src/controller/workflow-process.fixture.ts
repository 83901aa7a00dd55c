import { defineOperator } from "../operator/define-operator.ts";
import { runOperator } from "../operator/main.ts";
import { trips } from "./workflow-trip.fixture.ts";

process.exit(await runOperator(defineOperator({ name: "trips", controllers: [trips()] }), process.argv.slice(2)));
