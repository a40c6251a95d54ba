// Keeps something up to date through replies that may be slow, and may come back in any order.

/**
 * Gives a function to call whenever the question changes. `ask` resolves to a function that shows its answer,
 * which is run unless a newer answer has been shown. At most `most` questions are out at once, since the service
 * finishes a search even if nobody waits for it; of those that come meanwhile, only the last is asked.
 */
export function keepLatest({ ask, most, onBusy }) {
  let [wanted, asked, shown, out] = [0, 0, 0, 0];

  async function askIfDue() {
    if (asked === wanted || out >= most) return;
    const number = (asked = wanted);
    out += 1;
    try {
      const show = await ask();
      if (number > shown) {
        shown = number;
        show();
        onBusy(shown < wanted);
      }
    } finally {
      out -= 1;
      askIfDue();
    }
  }

  return () => {
    wanted += 1;
    onBusy(true);
    askIfDue();
  };
}
