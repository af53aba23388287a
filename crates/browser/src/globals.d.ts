// What the scripts keep between calls, in a world that the page cannot see.

/** The element last located. */
declare var found: Element;
declare var tour: Tour;

/** Given to live pages by the browser. */
declare function tellAskance(json: string): void;

/** Newer than TypeScript's own list. */
declare class ViewTimeline extends AnimationTimeline {
  source: Element | null;
  startOffset: CSSNumericValue | null;
  endOffset: CSSNumericValue;
}
