/** An `onLine` that gives these answers in turn, and throws those that are faults. */
export function answering(...answers) {
  let rowsLeft = 0;
  let heightAt = 1;
  return (line) => {
    if (line.startsWith('Anfield')) heightAt = 2;
    if (line.startsWith('Piece')) rowsLeft = parseInt(line.split(' ')[heightAt]) + 1;
    if (--rowsLeft !== 0) return undefined;
    const answer = answers.shift() ?? 'pass';
    if (answer.kind) throw answer;
    return answer;
  };
}
