import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { active, addDraft, Badge, Button, type Comment, deleteComment, pinOf, rewriteComment } from '../../kit';
import { selection, setDraft, showError, t } from '../../kit';
import { comments, describePin, draft, foundPins, goTo, reviewTitle } from './places';

interface EditorProps {
  label: string;
  text: string;
  onText(text: string): void;
  onDone(): void;
}

function Editor({ label, text, onText, onDone }: EditorProps): JSX.Element {
  const onKeyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent): unknown =>
    key === 'Enter' && (ctrlKey || metaKey) && text.trim() && onDone();
  return (
    <textarea
      class="review-editor"
      rows={text ? 3 : 1}
      aria-label={label}
      placeholder={label}
      value={text}
      onInput={(event) => onText(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

function Entry({ comment, index }: { comment: Comment; index: number }): JSX.Element {
  const [isEditing, setEditing] = useState(false);
  const { text, pin } = comment;
  // The second click of a double click would land on the next comment's button.
  const remove = ({ detail: clicks }: MouseEvent): void => {
    setEditing(false);
    if (clicks < 2) deleteComment(index);
  };
  return (
    <li class="review-comment">
      <div class="row">
        <span class="review-number">{index + 1}</span>
        {pin && (
          <Button kind="link" class="shrinks" title={describePin(pin)} onClick={() => goTo(pin)}>
            <span class="clip">{describePin(pin)}</span>
          </Button>
        )}
        {!pin && <span class="muted">{t('In general')}</span>}
        {pin && foundPins.value.get(pin)?.isExact === false && (
          <Badge
            tone="warning"
            title={t('Its event is not in this timeline. The pin is on the nearest, if there is one.')}
          >
            {t('moved')}
          </Badge>
        )}
        <span class="grow" />
        <Button
          kind="quiet"
          icon={isEditing ? 'check' : 'edit'}
          label={isEditing ? t('Done') : t('Edit the comment')}
          onClick={() => setEditing(!isEditing)}
        />
        <Button kind="quiet" icon="close" label={t('Delete the comment')} onClick={remove} />
      </div>
      {isEditing ? (
        <Editor
          label={t('Comment')}
          text={text}
          onText={(next) => rewriteComment(index, next)}
          onDone={() => setEditing(false)}
        />
      ) : (
        <p>{text}</p>
      )}
    </li>
  );
}

function promptFor(): string {
  const { range, event, address } = selection.value;
  if (range) return t('Comment on the selected time');
  if (event !== undefined) return t('Comment on the selected event');
  return address ? t('Comment on the selected instruction') : t('Write a comment');
}

function add(): void {
  const { id } = active.peek()!;
  pinOf(selection.peek()).then((pin) => addDraft(id, pin), showError);
}

export function Comments(): JSX.Element {
  return (
    <div class="stack">
      {reviewTitle.value && <h3 class="review-title">{reviewTitle.value}</h3>}
      {comments.value.length > 0 && (
        <ol class="review-comments">
          {comments.value.map((comment, index) => (
            <Entry key={index} comment={comment} index={index} />
          ))}
        </ol>
      )}
      <Editor label={promptFor()} text={draft.value} onText={setDraft} onDone={add} />
      {draft.value.trim() && (
        <Button kind="primary" icon="comment" title={t('Ctrl+Enter')} onClick={add}>
          {t('Add the comment')}
        </Button>
      )}
    </div>
  );
}
