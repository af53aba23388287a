/** The selectors of the parts that were asked about. Each call brings them. */
declare const PARTS: string[];

/** Newer than TypeScript's own list. */
declare class ViewTimeline extends AnimationTimeline {
  source: Element | null;
  startOffset: CSSNumericValue | null;
  endOffset: CSSNumericValue;
}
