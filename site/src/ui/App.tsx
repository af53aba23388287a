import { effect } from "@preact/signals";
import { isBusy } from "../state/latest";
import { dismiss, messages } from "../state/messages";
import { EXAMPLE_NAME, failure } from "../state/opening";
import { firstPicture, panes } from "../state/panes";
import { settings } from "../state/settings";
import { isNarrow } from "../state/view";
import { Dialogs } from "./Dialogs";
import { isDropping } from "./files";
import { Header } from "./Header";
import { Hint } from "./Hint";
import { Panel } from "./Panel";
import { PaneView } from "./PaneView";
import { Toolbar } from "./Toolbar";

effect(() => {
  const name = firstPicture.value?.name ?? EXAMPLE_NAME;
  document.title = name === EXAMPLE_NAME ? "askance: what people can see and read" : `${name} - askance`;
});
// It is not aria-busy, which would silence the page for as long as the pointer moves.
effect(() => void document.body.toggleAttribute("data-busy", isBusy.value));

function Messages() {
  return (
    <div id="messages" role="alert">
      {messages.value.map((message) => (
        <p key={message.text} class={message.isProblem ? "problem" : undefined}>
          <span>{message.text}</span>
          {message.isProblem && <button onClick={() => dismiss(message)}>Dismiss</button>}
        </p>
      ))}
    </div>
  );
}

function Workspace() {
  if (!firstPicture.value) {
    const words = failure.value ?? (isBusy.value ? "Loading…" : "Open, drop or paste a screenshot.");
    return (
      <p id="waiting" role="status">
        {words}
      </p>
    );
  }
  return (
    <>
      <section id="pictures" aria-label="The picture">
        {!isNarrow.value && <Toolbar />}
        <div id="panes">
          {panes.value.map((pane) => (
            <PaneView key={pane.index} pane={pane} />
          ))}
        </div>
        <Hint />
        {isNarrow.value && <Toolbar />}
      </section>
      {settings.value.panel_shown && <Panel />}
    </>
  );
}

export function App() {
  return (
    <>
      <Header />
      <main class={isDropping.value ? "dropping" : undefined}>
        <Workspace />
      </main>
      <Messages />
      <Dialogs />
    </>
  );
}
