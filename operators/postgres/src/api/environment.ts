/** The variables through which a pod tells its agent who it is. */
export type AgentVariable = "CLUSTER_NAME" | "POD_NAME" | "POD_NAMESPACE" | "POD_UID" | "POD_IP" | "POSTGRES_MAJOR";
