// Starts the page.

import { drawAddress, readAddress } from "./address.js";
import { drawDebugger } from "./debugger.js";
import { drawFrames } from "./frames.js";
import { drawHeader } from "./header.js";
import { drawInputs } from "./inputs.js";
import { drawInspector } from "./inspector.js";
import "./keys.js";
import { drawOperator } from "./operator.js";
import "./playground.js";
import { drawProblems } from "./problems.js";
import { drawSearch } from "./search.js";
import { keepInSync, sync } from "./sync.js";
import { drawTimeline } from "./timeline.js";
import { drawTotals } from "./totals.js";
import { drawTransport } from "./transport.js";
import { onChange } from "./view.js";

[drawHeader, drawTransport, drawFrames, drawTimeline, drawTotals, drawInspector, drawInputs, drawProblems, drawDebugger, drawOperator, drawSearch, drawAddress].forEach(onChange);

addEventListener("hashchange", ({ newURL }) => {
  readAddress(newURL); // the page may have written over location since
  sync();
});
readAddress(location.href);
keepInSync();
