// The page's entry point. Each view registers itself when it is imported.
import "./frame.js";
import "./devices.js";
import "./grid.js";
import "./puzzle.js";
import "./actions.js";
import "./aim.js";
import "./history.js";
import "./health.js";
import { connect } from "./link.js";
import { receive } from "./news.js";

connect(receive);
