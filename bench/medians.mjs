/** The median time of each job in ms. They take turns, so that a busy machine slows all alike. */
export async function medians(rounds, ...jobs) {
  const times = jobs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      times[index].push(performance.now() - start);
    }
  }
  return times.map((own) => own.sort((a, b) => a - b)[rounds >> 1]);
}
