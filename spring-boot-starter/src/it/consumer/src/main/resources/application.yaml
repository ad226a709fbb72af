respite:
  apps:
    x-prod: { platform: x, max-wait: 30s }
    videos: { platform: youtube, budgets: { units: 10000 } }
resilience4j:
  retry:
    instances:
      x-prod: { max-attempts: 4, wait-duration: 2s }
