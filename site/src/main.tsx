import { render } from "preact";
import { start } from "./state/opening";
import { App } from "./ui/App";
import { listenForFiles } from "./ui/files";
import { listenForKeys } from "./ui/keys";

render(<App />, document.getElementById("app")!);
listenForFiles();
listenForKeys();
start();
