// The two ways in which a user hands over files.

import { useRef, useState, type DragEvent } from 'react';

interface PickerProps {
  readonly kind: 'files' | 'a folder';
  readonly disabled: boolean;
  readonly onPick: (files: File[]) => void;
}

export function Picker({ kind, disabled, onPick }: PickerProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        className="button"
        aria-disabled={disabled}
        onClick={() => !disabled && input.current?.click()}
      >
        Choose {kind}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(kind === 'a folder' && { webkitdirectory: '' })}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // So that the same file can be chosen again once it is mended.
          currentTarget.value = '';
          onPick(files);
        }}
      />
    </>
  );
}

/** The props of an element that files may be dropped on. */
export function useDropTarget(onDrop: (drop: DataTransfer) => void) {
  const [isOver, setOver] = useState(false);
  const ifFiles = (handle: (drop: DataTransfer) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    handle(event.dataTransfer);
  };
  return {
    'data-over': isOver,
    onDragOver: ifFiles(() => setOver(true)),
    onDragLeave: () => setOver(false),
    onDrop: ifFiles((drop) => {
      setOver(false);
      onDrop(drop);
    }),
  };
}
