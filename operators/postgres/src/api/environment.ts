/** The variables through which a pod tells its agent who it is. */
export type AgentVariable = "CLUSTER_NAME" | "POD_NAME" | "POD_NAMESPACE" | "POD_UID" | "POD_IP" | "POSTGRES_MAJOR";
/** And the one that a drill's pod has besides. */
export type DrillVariable = "DRILL_TASK";

export function variable(name: AgentVariable | DrillVariable): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This program runs only in the pods that the operator makes.`);
  return value;
}
