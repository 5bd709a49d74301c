// Starts the page.

import { drawDebugger } from "./debugger.js";
import { drawFrames } from "./frames.js";
import { drawHeader } from "./header.js";
import { drawInspector } from "./inspector.js";
import "./keys.js";
import { drawPlayground } from "./playground.js";
import { drawProblems } from "./problems.js";
import { drawSearch } from "./search.js";
import { keepInSync } from "./sync.js";
import { drawTimeline } from "./timeline.js";
import { drawTransport } from "./transport.js";
import { onChange } from "./view.js";

[drawHeader, drawTransport, drawFrames, drawTimeline, drawInspector, drawPlayground, drawProblems, drawDebugger, drawSearch].forEach(onChange);
keepInSync();
