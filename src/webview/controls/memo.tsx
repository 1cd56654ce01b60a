import { Component, type ComponentChild } from 'preact';

interface Props {
  inputs: readonly unknown[];
  draw: () => ComponentChild;
}

/** Draws again only when an input changes. Preact still walks the elements that `useMemo` hands back. */
export class Memo extends Component<Props> {
  override shouldComponentUpdate({ inputs }: Props): boolean {
    const before = this.props.inputs;
    return inputs.length !== before.length || inputs.some((input, index) => input !== before[index]);
  }

  override render(): ComponentChild {
    return this.props.draw();
  }
}
