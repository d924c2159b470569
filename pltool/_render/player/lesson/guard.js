/** A double click in a lesson takes one step, and answers nothing on the page that it opens. */
import { countDoubleClicksOnce } from "../presses.js";

countDoubleClicksOnce(":is(.st-key-lesson-heading, .st-key-lesson-onward, .pl-prose) button");
