import { Component, type ReactNode } from 'react';
import { Failure } from './states.tsx';

/** Shows an error in drawing, where React would leave the page blank. */
export class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: undefined };

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    const { error } = this.state as { error: unknown };
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
