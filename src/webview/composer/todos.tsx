import type { Todo } from '../../protocol';
import { Icon } from '../controls/icon';
import { status } from '../state/panel';

const LOOKS: Record<Todo['status'], { name: string; label: string }> = {
  pending: { name: 'circle-large-outline', label: 'To do' },
  active: { name: 'arrow-circle-right', label: 'In progress' },
  done: { name: 'pass', label: 'Done' },
};

export function Todos() {
  const { todos = [] } = status.value;
  if (todos.length === 0) return null;
  const open = todos.filter((todo) => todo.status !== 'done');
  const current = open.find((todo) => todo.status === 'active') ?? open[0];
  return (
    <details class="todos">
      <summary title={current?.text}>
        <Icon name="chevron-right" />
        <span class="queued-text">
          {todos.length - open.length} of {todos.length} done{current && `: ${current.text}`}
        </span>
      </summary>
      <TodoList todos={todos} />
    </details>
  );
}

export function TodoList({ todos }: { todos: readonly Todo[] }) {
  return (
    <ul class="todo-list" aria-label="To-do list" tabIndex={0}>
      {todos.map((todo) => (
        <li data-status={todo.status}>
          <Icon {...LOOKS[todo.status]} />
          <span dir="auto">{todo.text}</span>
        </li>
      ))}
    </ul>
  );
}
