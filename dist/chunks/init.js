"use strict";const e=require("./rolldown-runtime.js");let t=require("node:fs"),n=require("node:path");const r=require("./uniq.js"),i=require("./browser.js"),a=require("./resolve.js"),o=require("./discover.js"),s=require("./rules.js"),c=require("./check.js");n=e.a(n,1),i.n();const l=e=>i.o(e,{version:`1.1`,lineWidth:0,blockQuote:!1}).trimEnd();function u({name:e,needsValues:t}){if(t===void 0)return[`  - ${l(e)}`];let[n]=t.split(/[\r\n\u0085\u2028\u2029]/);return[`  - path: ${l(e)}`,`    # ${n?.replace(/\p{Cc}/gu,` `)}`,`    scenarios:`,`      - name: required-values`,`        values: [] # files, as for helm -f`,`        set: [] # KEY=VALUE, as for helm --set`]}const d=e=>r.t(e.flatMap(({cluster:e})=>e??[]));function f(e){return[`  - path: ${l(e)}`,`    # profiles: [] # those above that describe this cluster; by default, all`]}function p(e,t){let n=t.filter(({cluster:e})=>e===void 0),r=d(t).filter(e=>e!==`.`);return[`version: 1`,``,"# The clusters to check against: presets (`arch-lint profile list`) or profile files.",`profiles:`,...e.map(e=>`  - ${l(e)}`),``,`sources:`,...r.flatMap(f),...n.flatMap(u),...n.some(({name:e})=>e===`.`)?[]:[`  - . # also finds those added later`],``].join(`
`)}async function m(e){let t=await a.n({...e,paths:[`.`],fixes:!1}),{sources:n}=await o.t(t);if(n.length===0)throw new s._t(`No chart, Kustomize folder, manifest or release is here. Run init at the top of a repository that has one.`);let r=o.o({...t,explore:{...t.explore,wanted:!1}},{lookUpImages:!1});return await r.images(),(await c.t(n,r)).map(({name:e,checked:r,failures:i},a)=>{let c=i.find(({message:e})=>!o.Ot(e)),{declared:l}=n[a]??{};if(l){let[n]=i;return{name:e,cluster:s.u(t.cwd,l.cluster),fault:n&&s.N(n)}}return c?{name:e,fault:s.N(c)}:{name:e,needsValues:!r&&n[a]?.kind===`chart`?i[0]?.message??`Its defaults render no workload.`:void 0}})}exports.initialise=async function(e){var r;let i=process.cwd(),o=s.d(i)??i,c=await m(e),u=n.default.join(i,a.t.find(e=>(0,t.existsSync)(e))??a.t[0]),f=(e,n)=>{let r=s.u(i,e);if((0,t.existsSync)(e))return`Kept ${r}, which already exists.`;if(s.m(e,o))throw new s._t(`This leads out of the repository. Remove the link.`,{file:r});return s.c(e,n),`Wrote ${r}.`};return[`Found ${s.$(c.length,`source`)}.`,...d(c).map(e=>`${e} is a cluster's entry point, with ${s.$(c.filter(({cluster:t})=>t===e).length,`release`)}.`),f(u,p(e.profiles??[`multi-arch`],c)),f(n.default.join(o,`.github/workflows/arch-lint.yml`),(r=o===i?void 0:s.u(o,u),`name: arch-lint

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  checks: write
  pull-requests: write

jobs:
  arch-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: org/arch-lint@v1
        with:
          only-new: true
${r===void 0?``:`          config: ${l(r)}
`}`)),...c.filter(({needsValues:e})=>e).map(({name:e})=>`${e} needs values: fill in its scenario in the config.`),...c.flatMap(({name:e,fault:t})=>t?`${e} cannot be checked yet: ${t}`:[]),e.profiles?"Next, run `arch-lint`.":"Next, name your clusters under `profiles` in the config, and run `arch-lint`."]};