respite:
  apps:
    github: { platform: github }
  platforms:
    github:
      hosts: api.github.com
      windows:
        core:
          remaining: x-ratelimit-remaining
          reset: &reset { header: x-ratelimit-reset, unit: epoch }
          when: [{ header: x-ratelimit-resource, is: core }]
          scope: account
      rules:
        - { id: github.primary, status: [403, 429], kind: wait, until: *reset,
            when: [{ header: x-ratelimit-remaining, is: 0 }] }
        - { id: github.secondary, status: [403, 429], kind: wait, scope: account, guess: { first: 1m, ceiling: 1h },
            when: [{ json: message, contains: secondary rate limit }] }
