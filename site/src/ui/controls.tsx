// The small controls that several parts share.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface SelectProps<Value> {
  label: ComponentChildren;
  name: string;
  value: Value;
  options: [value: Value, words: string][];
  onChange: (value: Value) => void;
}

export function Select<Value>({ label, name, value, options, onChange }: SelectProps<Value>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select name={name} value={String(value)} onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}>
        {options.map(([value, words]) => (
          <option key={String(value)} value={String(value)}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ChoiceProps {
  label: string;
  /** A line that explains it. */
  line?: string;
  /** Of its group of radio buttons. Without one it is a checkbox. */
  group?: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Choice({ label, line, group, isOn, onChange }: ChoiceProps) {
  const id = useId();
  const common = { checked: isOn, "aria-labelledby": `${id}-name`, "aria-describedby": line && `${id}-line`, onChange: (event: Event) => onChange((event.currentTarget as HTMLInputElement).checked) };
  return (
    <label class="choice">
      {group ? <input type="radio" name={group} {...common} /> : <input type="checkbox" {...common} />}
      <span id={`${id}-name`}>{label}</span>
      {line && (
        <span id={`${id}-line`} class="line">
          {line}
        </span>
      )}
    </label>
  );
}

/** A row of buttons of which one is down. */
export function Segments<Value>({ label, name, value, options, onChange }: SelectProps<Value> & { label: string }) {
  return (
    <div class="segments" role="group" aria-label={label} id={name}>
      {options.map(([option, words]) => (
        <button key={words} aria-pressed={option === value} onClick={() => onChange(option)}>
          {words}
        </button>
      ))}
    </div>
  );
}

interface SliderProps {
  label: string;
  line?: string;
  value: number;
  /** The value as it is shown and spoken. */
  words: string;
  range: number[];
  step: number;
  onChange: (value: number) => void;
}

export function Slider({ label, line, value, words, range: [min, max], step, onChange }: SliderProps) {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>{label}</label>
      <span aria-hidden="true">{words}</span>
      <input id={id} type="range" min={min} max={max} step={step} value={value} aria-valuetext={words} onInput={(event) => onChange(event.currentTarget.valueAsNumber)} />
      {line && <p class="line">{line}</p>}
    </div>
  );
}

/** Small pixels, such as a map or a close-up. Whatever they show is also said in words. */
export function Pixels({ image, ...rest }: { image: ImageData; class: string; style?: Record<string, string> }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  return <canvas ref={canvas} width={image.width} height={image.height} aria-hidden="true" {...rest} />;
}
