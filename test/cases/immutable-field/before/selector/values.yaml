app: web
