# Not built or run by this project's tests. See docs/deploy.md.

# The full image has the compiler that better-sqlite3 needs when no prebuilt binary fits.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
# `npm ci` also builds dist/.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/reports reports
COPY --from=build /app/examples examples
RUN install -d -o node -g node /var/lib/assay
ENV NODE_ENV=production AGENT_HOME=/var/lib/assay
USER node
VOLUME /var/lib/assay
EXPOSE 4000
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:4000/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# With no shell in between, SIGTERM reaches the server.
ENTRYPOINT ["node", "dist/src/cli/main.js"]
CMD ["serve", "--host", "0.0.0.0", "--port", "4000"]
