import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Badge, Button, type Comment, comments, pinOf, reviewTitle, selection, showError, t } from '../../kit';
import { viewState } from '../../kit';
import { describePin, foundPins, goTo } from './places';

const draft = viewState('review.draft', '', 'subject');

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

function Entry({ comment, index, onRemove }: { comment: Comment; index: number; onRemove(): void }): JSX.Element {
  const [isEditing, setEditing] = useState(false);
  const { text, pin } = comment;
  const rewrite = (next: string): unknown =>
    (comments.value = comments.value.map((other) => (other === comment ? { text: next, pin } : other)));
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
        <Button kind="quiet" icon="close" label={t('Delete the comment')} onClick={onRemove} />
      </div>
      {isEditing ? (
        <Editor label={t('Comment')} text={text} onText={rewrite} onDone={() => setEditing(false)} />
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

async function addDraft(): Promise<void> {
  const text = draft.value;
  const pin = await pinOf(selection.peek());
  if (draft.value !== text) return;
  comments.value = [...comments.value, { text: text.trim(), pin }];
  draft.value = '';
}

export function Comments(): JSX.Element {
  const [removed, setRemoved] = useState<{ comment: Comment; index: number }>();
  const remove = (comment: Comment, index: number): void => {
    comments.value = comments.value.filter((other) => other !== comment);
    setRemoved({ comment, index });
  };
  const undo = (): void => {
    if (removed)
      comments.value = [
        ...comments.value.slice(0, removed.index),
        removed.comment,
        ...comments.value.slice(removed.index),
      ];
    setRemoved(undefined);
  };
  const add = (): unknown => addDraft().catch(showError);
  return (
    <div class="stack">
      {reviewTitle.value && <h3 class="review-title">{reviewTitle.value}</h3>}
      {comments.value.length > 0 && (
        <ol class="review-comments">
          {comments.value.map((comment, index) => (
            <Entry key={index} comment={comment} index={index} onRemove={() => remove(comment, index)} />
          ))}
        </ol>
      )}
      {removed && (
        <Button kind="link" onClick={undo}>
          {t('Bring the deleted comment back')}
        </Button>
      )}
      <Editor label={promptFor()} text={draft.value} onText={(text) => (draft.value = text)} onDone={add} />
      {draft.value.trim() && (
        <Button kind="primary" icon="comment" title={t('Ctrl+Enter')} onClick={add}>
          {t('Add the comment')}
        </Button>
      )}
    </div>
  );
}
