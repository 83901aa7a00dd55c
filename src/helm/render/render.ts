import type { Manifest } from "../../client/manifests.ts";
import type { PassControls } from "../../controller/context.ts";
import { TerminalError } from "../../controller/outcome.ts";
import { shorten } from "../../runtime/text.ts";
import type { Chart } from "../chart/chart.ts";
import { scrubberFor } from "../scrub.ts";
import { findHelm } from "./program.ts";
import { RenderError, type Rendering, template } from "./template.ts";
import { openWindow } from "./window.ts";

/**
 * Renders a release for the cluster of a pass. `check` sees the objects before a failed lookup is reported, because
 * Helm also reads every object that it renders, and an undeclared kind is the better explanation of that failure.
 */
export async function render(
  { client, log, signal, requeueAfter }: PassControls,
  chart: Chart,
  release: Omit<Rendering, "cluster">,
  namespaces: readonly string[],
  check: (objects: readonly Manifest[]) => void,
): Promise<Manifest[]> {
  const helm = await findHelm((text) => log.info(text));
  const window = chart.asksCluster ? await openWindow(client, namespaces, signal) : undefined;
  try {
    const cluster = window
      ? { server: window.server }
      : { version: (JSON.parse(await client.raw("/version")) as { gitVersion: string }).gitVersion };
    const objects = await template(helm, chart.files, { ...release, cluster }, signal);
    check(objects);
    if (window?.failure) throw window.failure;
    return objects;
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    if (window?.failure) throw window.failure;
    // It may have missed an object that it looks up, and those are not watched.
    if (window) requeueAfter("1m");
    // Go's YAML parser quotes the start of a value, which a search for the whole would miss.
    const message = scrubberFor([release.values, window?.secrets])(error.message).replace(
      /`[^`]*\.\.\.`/g,
      "[redacted]",
    );
    throw new TerminalError("RenderFailed", shorten(message.replace(/\s*\n\s*/g, " "), 2000));
  } finally {
    window?.close();
  }
}
