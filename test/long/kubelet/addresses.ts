import { CONTROL_PLANE_ADDRESS } from "../../../src/local/cluster/plan.ts";

/** The network that QEMU emulates. It exists inside that process alone, and leads only to the ports it is told of. */
export const GUEST_NETWORK: string = "10.244.0.0/24";
export const GUEST_ADDRESS: string = "10.244.0.15";
export const GATEWAY_ADDRESS: string = "10.244.0.2";

/** What the guest reaches on the host's loopback. The API server's certificate names the first. */
export const API_SERVER: { readonly host: string; readonly port: number } = { host: CONTROL_PLANE_ADDRESS, port: 6443 };
export const FILE_SERVER: { readonly host: string; readonly port: number } = { host: "10.244.0.80", port: 80 };

export const GUEST_PODS: string = "10.244.1.0/24";
export const SHELL_PORT: number = 2222;
export const DOCKER_PORT: number = 2375;
/** Docker and containerd speak plain HTTP to a registry on their own loopback. */
export const REGISTRY: string = "localhost:5000";
