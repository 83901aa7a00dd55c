import { z } from "trimtab";

export const poolerSpec = z.object({ replicas: z.int().min(1).max(20).default(2) });
