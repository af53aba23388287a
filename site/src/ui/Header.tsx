import { stream } from "../state/capture";
import { openFiles, pickFiles, toggleCapture, type Side } from "../state/opening";
import { firstPicture } from "../state/panes";
import { dialog, isOnPhone } from "../state/view";

function FileInput({ id, side }: { id: string; side: Side }) {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.files?.length) openFiles([...input.files], side);
    input.value = "";
  };
  return <input id={id} type="file" accept="image/*,.heic,.heif,.avif,.tif,.tiff" multiple={side === 0} hidden onChange={take} />;
}

export function Header() {
  const isEmpty = !firstPicture.value;
  return (
    <header>
      <h1>askance</h1>
      <p id="about">
        <strong>Finds what people cannot see or read in a design,</strong> and shows what one glance takes in. <span class="line">{isOnPhone ? "Your screenshot" : "Drop or paste a screenshot. It"} stays on this device.</span>
      </p>
      <div class="row">
        <button id="open" class="primary" onClick={() => pickFiles(0)}>
          Open<span class="wide"> a screenshot</span>
        </button>
        {!isOnPhone && (
          <button id="watch" onClick={toggleCapture}>
            {stream.value ? "Stop watching" : "Watch a tab"}
          </button>
        )}
        <button id="compare" disabled={isEmpty} onClick={() => pickFiles(1)}>
          Compare<span class="wide"> with</span>…
        </button>
        <button id="download" disabled={isEmpty} onClick={() => (dialog.value = "download")}>
          Download…
        </button>
      </div>
      <FileInput id="file" side={0} />
      <FileInput id="second-file" side={1} />
    </header>
  );
}
